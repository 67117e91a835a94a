# file: lines.txt
4i\
	if
4s/^/\t/
