// The inside of a pool's card: its first members, each of which leads to its section.

import type { ReactNode } from "react";
import type { Members as Listed, Node } from "../api";
import { askForMember } from "../dialogs/pickers";
import { goTo } from "../project";

export function Members({ node, members }: { node: Node; members: Listed }): ReactNode {
  const { first, count } = members;
  return (
    <div className="rows">
      {node.note && <div className="about">{node.note}</div>}
      {first.map(({ key, name, module, condition, isGames }) => (
        <button
          key={key}
          type="button"
          className="member nodrag"
          tabIndex={-1}
          disabled={isGames}
          title={isGames ? "This is the game's" : `Go to ${key}`}
          onClick={() => goTo({ view: { module, path: [] }, key })}
        >
          <bdi>{name}</bdi>
          <code>{condition && `if ${condition}`}</code>
          <bdi className="muted">{module}</bdi>
        </button>
      ))}
      {count === 0 && <div className="about">No section is in it yet.</div>}
      {count > first.length && (
        <button
          type="button"
          className="member nodrag"
          tabIndex={-1}
          onClick={() => askForMember(node)}
        >
          and {(count - first.length).toLocaleString("en")} more…
        </button>
      )}
    </div>
  );
}
