"""Scripts that make the weights which Tiercel ships."""
