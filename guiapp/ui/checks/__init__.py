"""The checks that answer "Is it real?"."""
