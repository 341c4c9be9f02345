/** What the planner knows of a warehouse and says about a result, and how Skiff's types appear to Calcite. */
package dev.skiff.sql.schema;
