"""A bag of Wikipedia concepts, against a bag of words."""
