package models

// Unpack returns every user's history.
func (c *Catalog) Unpack() *Pairs { return collectPairs(c.Users.Len(), c.MostPairs(), c.AppendHistory) }
