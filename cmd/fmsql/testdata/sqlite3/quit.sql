SELECT nonsense;
SELECT 1;
.quit
SELECT 2;
