// The last ferry.
# title: Ferry
VAR coins = 3
VAR next = -> shore
VAR name = "Oda"
CONST FARE = 2
LIST bag = (rope), lamp, oar = 5
EXTERNAL bell(times)
TODO: more gulls

-> quay

=== quay ===
Ferryman: {Evening|You again|Well}, {name}. <>
{coins >= FARE: Step in.|No fare?} #gruff #id:fare
- (ask)
<- gossip(-> ask)
* (paid) {coins >= FARE} Pay[.] him twice.
    ~ spend(coins, FARE)
    * * Sit.
    * * [Stand.] You sway.
    - - The boat rocks.
+ {not paid} [Wait] -> weather -> ask
* -> next
- {TURNS_SINCE(-> paid)} {CHOICE_COUNT()} {bell(2)} /* rung */
{ coins:
- 0: Broke.
- 1: One left.
- else: {twice(coins) / 2.5} left.
}
-> shore.steps

= weather
{&Rain|Fog}. {~Cold|Dark}. {!Still.|Yet.}
{ shuffle once:
- A gull.
- A bell.
}
->->

=== gossip(-> back)
+ Ask about the {LIST_MIN(bag)}.
    ~ bag += lamp
    ~ temp roll = RANDOM(1, 6)
    {bag ? (rope, lamp) && roll > 3: {LIST_ALL(bag)}}
    -> back

=== shore
= steps
Land \{at last\}.
-> END

=== function spend(ref purse, n)
~ purse -= n

=== function twice(n)
{ n > 9:
    Plenty
}
~ return n * 2

=== function bell(times)
~ return "Rung {times} times."
