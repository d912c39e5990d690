"""`transformer-math report`: what a class has handed in, marked again, as a table and a page."""
