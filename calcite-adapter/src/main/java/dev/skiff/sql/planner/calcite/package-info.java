/** The bridge to Calcite's validator and algebra: one SELECT goes in with its names, types and operators masked, and comes back as a logical plan. */
@NullMarked
package dev.skiff.sql.planner.calcite;

import org.jspecify.annotations.NullMarked;
