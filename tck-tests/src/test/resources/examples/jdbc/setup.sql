CREATE DATABASE sales;
CREATE TABLE sales.orders (id BIGINT PRIMARY KEY);
COPY (SELECT 1 AS id) TO 'orders.arrows';
