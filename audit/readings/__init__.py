"""What was read from the inputs: boards, doubts and goals. Nothing here knows the parity rule."""
