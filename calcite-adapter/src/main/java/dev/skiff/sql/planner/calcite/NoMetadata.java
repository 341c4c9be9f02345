package dev.skiff.sql.planner.calcite;

import com.google.common.collect.ImmutableList;
import org.apache.calcite.rel.metadata.ChainedRelMetadataProvider;

/**
 * Takes the place of Calcite's {@code DefaultRelMetadataProvider} in the self-contained jar, by a relocation. Each
 * cluster initialises that class, which loads some 350 others that Skiff never asks.
 */
public final class NoMetadata extends ChainedRelMetadataProvider {
    public static final NoMetadata INSTANCE = new NoMetadata();

    private NoMetadata() {
        super(ImmutableList.of());
    }
}
