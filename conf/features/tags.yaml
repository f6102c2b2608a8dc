name: tags
tag_size: 50
