/** The statements that only read rows. */
package dev.skiff.sql.command.query;
