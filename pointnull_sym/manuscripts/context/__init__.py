"""What a manuscript defines and assumes, and which of that bears on a link."""
