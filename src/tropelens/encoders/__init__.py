"""Networks behind one call, and the subword pieces that they read."""
