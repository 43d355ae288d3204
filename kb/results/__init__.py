"""What the API's methods return. The attributes are public, and the classes are not."""
