//! The seven ways through a conversation that has the shape of the book's.

/// The words of a conversation, in this order: the npc's greeting of a stranger and of a friend,
/// offer, refusal, rebuke and reward; the player's request, no, yes, claim and farewell.
pub type Words<'a> = [&'a str; 11];

/// A transcript for each way. `rewards_last` is for a reward that follows the farewell.
pub fn transcripts(words: Words, rewards_last: bool) -> [String; 7] {
    let [stranger, friend, offer, refusal, rebuke, reward, request, no, yes, claim, bye] = words;
    let unknown = format!("? CheckKnownNPC(\"1\") = false\nnpc: {stranger}\n* {request} | {bye}");
    let offered = format!("{unknown}\n> 0\n! HasQuest() = true\nnpc: {offer}\n* {no} | {yes}");
    let known = |is_assigned: bool| {
        format!(
            "? CheckKnownNPC(\"1\") = true\n? QuestAssigned(\"1\") = {is_assigned}\nnpc: {friend}"
        )
    };
    let claimed = format!("{}\n* {claim}\n> 0\n! IsQuestCompleted(\"1\") =", known(true));
    let (leave, complete) = (format!("* {bye}\n> 0"), "! CompleteQuest(\"1\")");
    let parting = if rewards_last { [&leave, complete] } else { [complete, &leave] };
    [
        format!("{unknown}\n> 1"),
        format!("{unknown}\n> 0\n! HasQuest() = false\nnpc: {refusal}\n{leave}"),
        format!("{offered}\n> 0"),
        format!("{offered}\n> 1\n! AssignQuest(\"1\")"),
        format!("{}\n{leave}", known(false)),
        format!("{claimed} false\nnpc: {rebuke}\n{leave}"),
        format!("{claimed} true\nnpc: {reward}\n{}", parting.join("\n")),
    ]
    .map(|way| format!("> start\n{way}\nend\n"))
}
