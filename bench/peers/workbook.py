"""Prints the seconds that calamine takes to read a workbook's first sheet into its own memory. Usage: FILE"""

import sys
import time

from python_calamine import CalamineWorkbook

start = time.perf_counter()
CalamineWorkbook.from_path(sys.argv[1]).get_sheet_by_index(0)
print(time.perf_counter() - start)
