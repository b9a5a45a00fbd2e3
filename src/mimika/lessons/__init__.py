"""What the app teaches: lists of things to say, how alike they look, and each language's sounds."""
