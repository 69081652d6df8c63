"""Read typed boards. Every source becomes rows of cells, and one chain turns rows into boards.

1. text, workbook and json_values give each `Row`: cells, with their place.
2. table, regions, free, strips and lines find each `Strip`: the tiles in a row.
3. numbering, grouping and suspects gather each `Piece`: the strips of one board.
4. boards and assemble make each piece a `Board`, or a `Doubt`.
"""
