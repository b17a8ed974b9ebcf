-- What the catalogue pages of Symfony and Laravel show.
CREATE TABLE maker (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE product (id INTEGER PRIMARY KEY, name TEXT NOT NULL, cents INTEGER NOT NULL, maker_id INTEGER);
INSERT INTO product
  WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000)
  SELECT n, 'Product ' || n, n * 125, n % 7 + 1 FROM numbers;
INSERT INTO maker SELECT DISTINCT maker_id, 'Maker & Sons ' || maker_id FROM product;
