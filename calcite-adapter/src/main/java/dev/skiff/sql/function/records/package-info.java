/** Functions that read typed values from one JSON document or CSV line, write such a line, or say what type fits one. */
package dev.skiff.sql.function.records;
