/**
 * Keys: tables that number the distinct ones, hashes that spread them, and bytes that sort as they do. Everywhere here
 * NULL equals NULL, NaN equals NaN, and -0.0 equals 0.0.
 */
package dev.skiff.sql.hash;
