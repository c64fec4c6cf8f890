"""The JSON interface at /api/v1/. It calls the same selectors and services as the pages."""
