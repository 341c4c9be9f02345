/** Reads every statement but a query. */
package dev.skiff.sql.parser.statement;
