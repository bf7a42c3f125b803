-- One database of the shop on PostgreSQL. Its undo table has another name, which the application is set to use.
CREATE TABLE seata_undo (
  id SERIAL PRIMARY KEY, branch_id BIGINT NOT NULL, xid VARCHAR(128) NOT NULL, context VARCHAR(128) NOT NULL,
  rollback_info BYTEA NOT NULL, log_status INT NOT NULL, log_created TIMESTAMP(0) NOT NULL, log_modified TIMESTAMP(0) NOT NULL,
  UNIQUE (xid, branch_id));
CREATE SEQUENCE undo_log_id_seq;

CREATE TABLE stock (id INT PRIMARY KEY, name VARCHAR(40), quantity INT);
CREATE TABLE "OrderLine" ("orderId" BIGINT, code VARCHAR(16), quantity INT, PRIMARY KEY ("orderId", code));
CREATE TABLE all_types (
  id BIGINT PRIMARY KEY, c_bool BOOLEAN, c_smallint SMALLINT, c_int INT, c_numeric NUMERIC(24,4), c_tiny NUMERIC(20,10), c_real REAL,
  c_double DOUBLE PRECISION, c_char CHAR(4), c_text TEXT, c_uuid UUID, c_jsonb JSONB, c_date DATE, c_time TIME,
  c_timestamp TIMESTAMP, c_instant TIMESTAMPTZ, c_bytea BYTEA, c_null TEXT);

INSERT INTO stock SELECT n, '绿茶 ' || n, 100 FROM generate_series(1, 40) AS n;
INSERT INTO "OrderLine" VALUES (7, 'A_1', 1), (7, 'B', 2);
INSERT INTO all_types VALUES (9007199254740993, TRUE, 300, 7, 12345678901234567890.1200, 0, 1.1, 0.1, 'ab', '绿茶 "tea" \ 🍵',
  'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"b": 1, "a": [1.50, "中"]}', '2024-02-29', '13:14:15', '2024-02-29 13:14:15.123456',
  '2024-02-29 13:14:15.123456+08', '\x00ff10', NULL);
