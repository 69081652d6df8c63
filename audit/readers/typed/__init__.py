"""Read typed boards. Every source becomes rows of cells, and one chain turns rows into boards.

text, workbook, json_values  ->  Row                      cells with their place
regions, table, strips       ->  Strip                    the tiles in a row
numbering, grouping          ->  Piece                    the strips of one board
assemble                     ->  Board or Doubt
"""
