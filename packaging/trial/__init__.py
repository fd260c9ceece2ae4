"""Using an installed Coterie from the outside, as a person would. Linux only."""
