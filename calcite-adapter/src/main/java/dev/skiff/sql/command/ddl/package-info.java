/** The statements that create, alter and drop. */
package dev.skiff.sql.command.ddl;
