name: cursor
