player:
	false
