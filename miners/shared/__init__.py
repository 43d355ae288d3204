"""What several miners read: which URLs are documents, and the links between them."""
