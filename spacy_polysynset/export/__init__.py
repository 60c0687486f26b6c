"""Tables and tagged text, in the formats that other tools read."""
