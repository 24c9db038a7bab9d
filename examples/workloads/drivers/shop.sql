-- A shop's database: schema, bulk loads, indexes, joins, grouping, windows, triggers and updates.
-- :size is the number of customers, each of whom places three orders on average.

CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT, referrer INTEGER);
CREATE TABLE product(id INTEGER PRIMARY KEY, title TEXT UNIQUE, cents INTEGER CHECK (cents > 0));
CREATE TABLE purchase(id INTEGER PRIMARY KEY, customer INTEGER, product INTEGER, amount INTEGER,
                      day INTEGER);
CREATE TABLE audit(purchase INTEGER, note TEXT);
CREATE VIEW sale AS
    SELECT purchase.id, name, city, title, day, amount * cents AS total
    FROM purchase JOIN customer ON customer.id = customer JOIN product ON product.id = product;
CREATE TRIGGER record_change AFTER UPDATE OF amount ON purchase BEGIN
    INSERT INTO audit VALUES (new.id, printf('%d to %d', old.amount, new.amount));
END;

BEGIN;
WITH RECURSIVE draw(id, value) AS (
    VALUES (1, 11) UNION ALL SELECT id + 1, value * 48271 % 2147483647 FROM draw WHERE id < :size)
INSERT INTO customer
    SELECT id, printf('%x %s', value, char(65 + value % 26)), 'city ' || (value % 17), id / 3
    FROM draw;
WITH RECURSIVE draw(id, value) AS (
    VALUES (1, 23) UNION ALL SELECT id + 1, value * 48271 % 2147483647 FROM draw WHERE id < 50)
INSERT INTO product SELECT id, 'item ' || value, 1 + value % 9999 FROM draw;
WITH RECURSIVE draw(id, value) AS (
    VALUES (1, 37) UNION ALL
    SELECT id + 1, value * 48271 % 2147483647 FROM draw WHERE id < 3 * :size)
INSERT INTO purchase
    SELECT id, 1 + value % :size, 1 + value / 7 % 50, 1 + value / 11 % 9, value / 13 % 365
    FROM draw;
COMMIT;

CREATE INDEX purchase_by_customer ON purchase(customer, day);
CREATE INDEX customer_by_name ON customer(name);

SELECT city, count(*), sum(total), max(title) FROM sale GROUP BY city ORDER BY 3 DESC, 1;
SELECT name, title, total FROM sale WHERE day BETWEEN 100 AND 160 ORDER BY total, id LIMIT 40;
SELECT upper(name) FROM customer WHERE name LIKE '%a%f%' ORDER BY name;
SELECT name FROM customer
    WHERE NOT EXISTS (SELECT 1 FROM purchase WHERE customer = customer.id AND amount > 3)
    ORDER BY id;
SELECT id, sum(amount) OVER (PARTITION BY product ORDER BY day, id) FROM purchase WHERE day < 60;
SELECT customer FROM purchase WHERE day < 90 INTERSECT SELECT referrer FROM customer;
WITH RECURSIVE referred(id, depth) AS (
    VALUES (1, 0) UNION ALL
    SELECT customer.id, depth + 1 FROM customer JOIN referred ON referrer = referred.id)
SELECT depth, count(*) FROM referred GROUP BY depth;

UPDATE purchase SET amount = amount + 1, day = day + 7 WHERE product % 5 = 0;
DELETE FROM purchase WHERE customer IN (SELECT id FROM customer WHERE city GLOB '*1[0-3]');
INSERT INTO product SELECT id, title, cents * 2 FROM product WHERE id % 4 = 0
    ON CONFLICT(id) DO UPDATE SET cents = excluded.cents;

SELECT note, count(*) FROM audit GROUP BY note;
SELECT count(DISTINCT name), sum(total) FROM sale;
PRAGMA integrity_check;
