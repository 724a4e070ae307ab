"""Looking after the collection: browsing, new editions, merging and knowledge."""
