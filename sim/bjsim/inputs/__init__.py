"""Reading what people type and save: numbers, text files and grids of cells."""
