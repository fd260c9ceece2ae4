"""A web page of a figure. All is worked out here, and the scripts in resources/web only show it."""
