"""From raw sentences to subword ids and back, keeping character offsets."""
