import { MiniMap, MiniMapNode, type MiniMapNodeProps } from "@xyflow/react";
import { memo, type ReactNode } from "react";
import type { CardNode } from "./Card";

const lookOf = ({ data }: CardNode): string => data.look;

const Speck = (props: MiniMapNodeProps): ReactNode =>
  props.className === "unseen" ? null : <MiniMapNode {...props} />;

export const Overview = memo(function Overview(): ReactNode {
  return (
    <MiniMap<CardNode>
      pannable
      zoomable
      width={170}
      height={104}
      ariaLabel="Minimap"
      nodeBorderRadius={14}
      nodeClassName={lookOf}
      nodeComponent={Speck}
    />
  );
});
