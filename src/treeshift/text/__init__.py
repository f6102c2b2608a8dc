"""Running text and word lists: what a linguist brings before there are any trees."""
