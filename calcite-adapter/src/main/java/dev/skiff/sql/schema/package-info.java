/** What the planner knows of a warehouse and says about a result. */
package dev.skiff.sql.schema;
