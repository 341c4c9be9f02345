/**
 * The bridge to Calcite's validator and algebra: one SELECT goes in with its names, types and operators masked, and
 * comes back as a logical plan. {@code CalciteSession} is the way in, and {@code RelImporter} the way back.
 */
package dev.skiff.sql.planner.calcite;
