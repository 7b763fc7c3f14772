"""From the items that readers find to the records that the command line, the reports and Python programs get."""
