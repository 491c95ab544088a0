"""Decision surfaces, and editing the points on them."""
