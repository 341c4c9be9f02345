/** Compiles a query: has it planned, then turns the logical plan into the executor's plan nodes. */
package dev.skiff.sql.lowering;
