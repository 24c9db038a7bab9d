"""What the packages `caif` and `fusesim` share. It is private to them, and loads no library."""
