/** {@code CALL}, and the procedures of {@code sys}. */
package dev.skiff.sql.command.procedure;
