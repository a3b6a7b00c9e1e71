"""The JSON API. It calls the functions that the pages call, behind the same guards."""
