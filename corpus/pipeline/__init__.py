"""The method, with no Django: functions over frozen dataclasses and arrays."""
