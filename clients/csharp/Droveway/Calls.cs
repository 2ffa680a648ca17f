// Generated from the protos by clients/generate. Do not edit.
using System.Runtime.InteropServices;

namespace Droveway;

public enum Cause
{
    Unspecified = 0, None = 1, NoOrder = 2, Arrived = 3, ToldToStand = 4, WaitingForBudget = 5, NoRoute = 6, TooWide = 7, Blocked = 8,
    Obstacle = 9, UnknownAgent = 10, Engaged = 11, AtObstacle = 12
}
public enum RefusalCode
{
    Unspecified = 0, InvalidValue = 1, UnknownId = 2, DuplicateId = 3, NoRoom = 4, OverLimit = 5
}
public enum Gait
{
    Unspecified = 0, Unit = 1, Pedestrian = 2
}
public enum Planner
{
    Unspecified = 0, FlowField = 1, AStar = 2
}
public enum Relation
{
    Unspecified = 0, Neutral = 1, Hostile = 2
}
public enum Winding
{
    Unspecified = 0, Counterclockwise = 1, Clockwise = 2
}
public enum Avoidance
{
    Unspecified = 0, Crowd = 1, PlainOrca = 2
}
public enum Sharing
{
    Unspecified = 0, Biased = 1, Equal = 2, Progressive = 3
}
public enum ImageKind
{
    Unspecified = 0, Mask = 1, Costs = 2, Heights = 3
}
public enum Column
{
    Unspecified = 0, Id = 1, Position = 2, Velocity = 3, Status = 4, Facing = 5, Target = 6
}

/// <summary>Makes a shape solid. Routes through it are planned again, and agents under it are pushed out.</summary>
public sealed record AddObstacleDesc : Desc
{
    /// <summary>The caller's own id, not in use by another obstacle. Obstacle ids are separate from agent
    /// ids.</summary>
    public ulong Id { get; init; }
    /// <summary>A box, circle, polygon or sphere. Required.</summary>
    public Shape? Shape { get; init; }
    /// <summary>In metres per second. Unless it is unset or zero, the obstacle starts as a moving one: see
    /// MoveObstacle.</summary>
    public Vec3? Velocity { get; init; }
    /// <summary>The caller's own number for this kind of obstacle, for SetProfile.ignored to refer to.</summary>
    public uint Kind { get; init; }
    /// <summary>Lets planners lead walkers through it, for this many metres of plain ground on top of the walk, up
    /// to 16,384 cells. It stays solid: they walk up to it and wait, still moving, with EVENT_KIND_AT_OBSTACLE,
    /// until the game removes it. Unset means that it cannot be broken. Queries and flyers always take it for
    /// solid.</summary>
    public float? BreakCost { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Id).Pointer(Shape).Pointer(Velocity).Value(Kind).Pointer(BreakCost);
}

/// <summary>Takes an obstacle away. Its id may then be used again.</summary>
public sealed record RemoveObstacleDesc : Desc
{
    /// <summary>As given to AddObstacle.</summary>
    public ulong Id { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Id);
}

/// <summary>Seeded places in an area, clear of walls, of each other and of the agents already there.</summary>
public sealed record ScatterDesc : Desc
{
    /// <summary>How many agents. If they do not all fit, the command is refused.</summary>
    public uint Count { get; init; }
    /// <summary>Where they stand. Required.</summary>
    public Shape? Area { get; init; }
    /// <summary>The same seed in the same world gives the same places.</summary>
    public ulong Seed { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Count).Pointer(Area).Value(Seed);
}

/// <summary>Adds idle agents of one size and speed. Give either positions or scatter.</summary>
public sealed record SpawnDesc : Desc
{
    /// <summary>The agents take the ids first_id, first_id + 1, and so on. None may be in use.</summary>
    public ulong FirstId { get; init; }
    /// <summary>The group that they join, at most 256 bytes. Empty means none.</summary>
    public string? Group { get; init; }
    /// <summary>From 0.01 m to 32 cells.</summary>
    public float Radius { get; init; }
    /// <summary>In metres per second.</summary>
    public float MaxSpeed { get; init; }
    /// <summary>One agent is centred on each.</summary>
    public Vec3[]? Positions { get; init; }
    /// <summary>Lets the world choose the places.</summary>
    public ScatterDesc? Scatter { get; init; }
    /// <summary>From 0, the default, to 255. Of two agents that meet, the higher has right of way.</summary>
    public uint? Priority { get; init; }
    /// <summary>In metres per second squared. Unset or 0 means no limit.</summary>
    public float? MaxAcceleration { get; init; }
    /// <summary>The avoidance layers that the agents are on, as 16 bits. Unset means 1.</summary>
    public uint? Layers { get; init; }
    /// <summary>The layers that they avoid, as 16 bits. Unset means all; with 0 they avoid only walls.</summary>
    public uint? Avoids { get; init; }
    /// <summary>From 0, the default, to 15. It decides which areas and links are open to them, and what ground
    /// costs.</summary>
    public uint? Faction { get; init; }
    /// <summary>They are balls that fly, for good. They take the same orders, and meet only other flyers. One with
    /// no z starts on the ground.</summary>
    public bool Flies { get; init; }
    /// <summary>One for each of `positions`, in place of `radius`.</summary>
    public float[]? Radii { get; init; }
    /// <summary>One for each of `positions`, in place of `max_speed`.</summary>
    public float[]? MaxSpeeds { get; init; }
    /// <summary>How fast they turn, in radians a second, from 0.01 to 1,000. Unset means 8.</summary>
    public float? TurnRate { get; init; }
    /// <summary>They travel only the way that they face, as a tank does, and so turn before they set off.</summary>
    public bool? MovesForward { get; init; }
    /// <summary>How they walk. Flyers ignore it.</summary>
    public Gait Gait { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(FirstId).Pointer(Group).Value(Radius).Value(MaxSpeed).List(Positions).Pointer(Scatter)
        .Pointer(Priority).Pointer(MaxAcceleration).Pointer(Layers).Pointer(Avoids).Pointer(Faction)
        .Value(Flies).List(Radii).List(MaxSpeeds).Pointer(TurnRate).Pointer(MovesForward).Value(Gait);
}

/// <summary>Takes agents out of the world at once.</summary>
public sealed record DespawnDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents);
}

/// <summary>Ranks square to Move.facing, centred on the goal. The agents march in them at the pace of the slowest,
/// narrow where they must, and form up again beyond. Places are dealt so that few paths cross.</summary>
public sealed record FormationDesc : Desc
{
    /// <summary>How many stand side by side. Unset makes it about twice as wide as it is deep.</summary>
    public uint Columns { get; init; }
    /// <summary>From centre to centre, and at least the largest agent's width. Unset means one and a half times
    /// that.</summary>
    public float Spacing { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Columns).Value(Spacing);
}

/// <summary>Orders agents to a goal, in place of any order that they had.</summary>
public sealed record MoveDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>An agent has reached it when its centre is inside, or within its own radius of a point.
    /// Required.</summary>
    public Shape? Goal { get; init; }
    /// <summary>Each agent leaves the world as it reaches the goal. Otherwise the agents gather round it.</summary>
    public bool RemoveOnArrival { get; init; }
    /// <summary>Unset lets the world choose. Flyers ignore it.</summary>
    public Planner Planner { get; init; }
    /// <summary>More goals, up to 256 with the first. Each agent makes for whichever is nearest by its
    /// route.</summary>
    public Shape[]? OtherGoals { get; init; }
    /// <summary>Each agent takes its present offset from the group's middle, round the goal's middle.</summary>
    public bool KeepFormation { get; init; }
    /// <summary>How far a goal in a wall may be moved, to where the agents fit: see CommandResult.snapped_goal. If
    /// that is not far enough, the command is refused. Unset means 5.</summary>
    public float? SnapDistance { get; init; }
    /// <summary>For a player's order: it is planned in this tick whatever the budgets, and its searches go first.
    /// See Sharing.</summary>
    public bool Urgent { get; init; }
    /// <summary>Which way the agents face once they have stopped. Its z is ignored. Unset leaves them as they came,
    /// or for a formation means the straight way from the last waypoint, or from where they now are.</summary>
    public Vec3? Facing { get; init; }
    /// <summary>Up to 256 waypoints to pass first, in turn. Each agent gets EVENT_KIND_WAYPOINT at each, and does
    /// not stop. The larger the group, the wider it passes.</summary>
    public Shape[]? Via { get; init; }
    /// <summary>They go round `via` and the goal for ever, at the pace of the slowest, and keep together. With no
    /// `via`, they go to and fro between the goal and where they now are.</summary>
    public bool Patrol { get; init; }
    /// <summary>Each agent starts on it when its present move or follow has ended, and any that were queued before.
    /// One that has no such order, or is on patrol, starts at once. Up to 64 can wait. Any order that is not queued
    /// drops them all.</summary>
    public bool Queued { get; init; }
    /// <summary>It needs one goal, and does not go with keep_formation.</summary>
    public FormationDesc? Formation { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Pointer(Goal).Value(RemoveOnArrival).Value(Planner).List(OtherGoals)
        .Value(KeepFormation).Pointer(SnapDistance).Value(Urgent).Pointer(Facing).List(Via).Value(Patrol)
        .Value(Queued).Pointer(Formation);
}

/// <summary>Drops the agents' order. They are idle, and give way to others.</summary>
public sealed record StopDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents);
}

/// <summary>Orders agents to stand still and never yield. Routes and fields lead round them.</summary>
public sealed record HoldDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents);
}

/// <summary>Moves agents at a set velocity until their next order. They yield only to walls, and others avoid them.
/// For players and scripted bodies.</summary>
public sealed record DriveDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>In metres per second, whatever max_speed is. Required.</summary>
    public Vec3? Velocity { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Pointer(Velocity);
}

/// <summary>Gives agents a velocity to aim for until their next order. They still avoid each other and
/// walls.</summary>
public sealed record SteerDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>In metres per second. Required.</summary>
    public Vec3? PreferredVelocity { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Pointer(PreferredVelocity);
}

/// <summary>Moves an obstacle, such as a barrel or a cart. While it moves, agents avoid it locally and nothing is
/// planned again. Once it has been still for World.settle_seconds it is part of the ground, and routes lead round
/// it.</summary>
public sealed record MoveObstacleDesc : Desc
{
    /// <summary>As given to AddObstacle.</summary>
    public ulong Id { get; init; }
    /// <summary>Where it is at the end of this tick, for a game that sends poses. Unset leaves it where it is. A
    /// moving obstacle is on one floor; with no z, it keeps to the ground that it is on.</summary>
    public Shape? Shape { get; init; }
    /// <summary>How it goes on from there until told otherwise, in metres per second. Unset means zero.</summary>
    public Vec3? Velocity { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Id).Pointer(Shape).Pointer(Velocity);
}

/// <summary>Alters agents, which keep their orders. What is unset stays as it is. Each value is as in
/// Spawn.</summary>
public sealed record ChangeDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>From 0.01 m to 32 cells.</summary>
    public float? Radius { get; init; }
    /// <summary>In metres per second.</summary>
    public float? MaxSpeed { get; init; }
    /// <summary>From 0 to 255.</summary>
    public uint? Priority { get; init; }
    /// <summary>In metres per second squared; 0 means no limit.</summary>
    public float? MaxAcceleration { get; init; }
    /// <summary>The avoidance layers that the agents are on, as 16 bits.</summary>
    public uint? Layers { get; init; }
    /// <summary>The layers that they avoid, as 16 bits.</summary>
    public uint? Avoids { get; init; }
    /// <summary>From 0 to 15.</summary>
    public uint? Faction { get; init; }
    /// <summary>In radians a second.</summary>
    public float? TurnRate { get; init; }
    /// <summary>They travel only the way that they face.</summary>
    public bool? MovesForward { get; init; }
    /// <summary>How they walk.</summary>
    public Gait Gait { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Pointer(Radius).Pointer(MaxSpeed).Pointer(Priority).Pointer(MaxAcceleration)
        .Pointer(Layers).Pointer(Avoids).Pointer(Faction).Pointer(TurnRate).Pointer(MovesForward).Value(Gait);
}

/// <summary>Puts agents somewhere else at once. They keep their orders, and their offsets from their
/// middle.</summary>
public sealed record TeleportDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>Where their middle goes. Required.</summary>
    public Vec3? Position { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Pointer(Position);
}

/// <summary>Orders agents to chase another, in place of any order that they had. They set off again whenever it
/// moves away.</summary>
public sealed record FollowDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>The agent to chase. If it leaves the world, its followers get EVENT_KIND_TARGET_LOST.</summary>
    public ulong TargetId { get; init; }
    /// <summary>They wait this far from its centre by walking or flying, or beside it if that is farther.</summary>
    public float Range { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Value(TargetId).Value(Range);
}

/// <summary>Adds an area, or replaces the one with this id: a road, a swamp, or a gate that opens only for its
/// owner. Agents in an area that comes to bar them are pushed out.</summary>
public sealed record SetAreaDesc : Desc
{
    /// <summary>The caller's own id. Where areas overlap, the highest id sets the cost and the speed, and any of
    /// them can bar.</summary>
    public ulong Id { get; init; }
    /// <summary>A box, circle or polygon. Required.</summary>
    public Shape? Shape { get; init; }
    /// <summary>Sways the choice of way. A multiple of plain ground's, from 0.25 to 15, in steps of 1/16. Unset
    /// means 1.</summary>
    public float? Cost { get; init; }
    /// <summary>The caller's own number for this kind of ground, for SetProfile to refer to.</summary>
    public uint Kind { get; init; }
    /// <summary>The factions that may enter. To the others it is an obstacle. Empty means all.</summary>
    public uint[]? OpenTo { get; init; }
    /// <summary>Multiplies the max_speed of walkers on it, from 0.0625 to 4. Planners divide the cost by it. Unset
    /// means 1.</summary>
    public float? Speed { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Id).Pointer(Shape).Pointer(Cost).Value(Kind).List(OpenTo).Pointer(Speed);
}

/// <summary>Takes an area away.</summary>
public sealed record RemoveAreaDesc : Desc
{
    /// <summary>As given to SetArea.</summary>
    public ulong Id { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Id);
}

/// <summary>Says what one faction makes of every area of one kind, now and later. It replaces what was said
/// before.</summary>
public sealed record SetProfileDesc : Desc
{
    /// <summary>From 0 to 15.</summary>
    public uint Faction { get; init; }
    /// <summary>As given to SetArea or AddObstacle.</summary>
    public uint Kind { get; init; }
    /// <summary>In place of each area's own cost. Unset leaves that.</summary>
    public float? Cost { get; init; }
    /// <summary>The faction may not enter them.</summary>
    public bool Barred { get; init; }
    /// <summary>The faction's flyers pass through obstacles of this kind, which must not be 0. Its walkers do
    /// not.</summary>
    public bool Ignored { get; init; }
    /// <summary>In place of each area's own speed. Unset leaves that.</summary>
    public float? Speed { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Faction).Value(Kind).Pointer(Cost).Value(Barred).Value(Ignored).Pointer(Speed);
}

/// <summary>Adds a link, or replaces the one with this id: a ladder, a jump or a teleporter. An agent that takes it
/// is carried straight across, through walls and other agents, and finishes the crossing whatever becomes of the
/// link.</summary>
public sealed record SetLinkDesc : Desc
{
    /// <summary>The caller's own id.</summary>
    public ulong Id { get; init; }
    /// <summary>The middle of one end. It may touch a wall, but an end with no room for an agent is closed to it.
    /// Required.</summary>
    public Vec3? From { get; init; }
    /// <summary>The middle of the other, at least a cell away; it may be straight up or down. Required.</summary>
    public Vec3? To { get; init; }
    /// <summary>Of each end, square to the line between them, up to 256 cells. Agents cross side by side. Unset
    /// means one place.</summary>
    public float Width { get; init; }
    /// <summary>What taking it counts for, in metres of plain ground, up to 32,768 cells. Unset means its
    /// length.</summary>
    public float? Cost { get; init; }
    /// <summary>In seconds, up to 3,600; 0 is at once. Unset means its length at the agent's max_speed.</summary>
    public float? Duration { get; init; }
    /// <summary>How many agents may be on it at once; the rest queue. Unset means no limit.</summary>
    public uint Capacity { get; init; }
    /// <summary>It leads only from `from` to `to`.</summary>
    public bool OneWay { get; init; }
    /// <summary>It starts switched off.</summary>
    public bool Off { get; init; }
    /// <summary>The factions that may take it. Empty means all.</summary>
    public uint[]? OpenTo { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Id).Pointer(From).Pointer(To).Value(Width).Pointer(Cost).Pointer(Duration).Value(Capacity)
        .Value(OneWay).Value(Off).List(OpenTo);
}

/// <summary>Opens or closes a link.</summary>
public sealed record SwitchLinkDesc : Desc
{
    /// <summary>As given to SetLink.</summary>
    public ulong Id { get; init; }
    /// <summary>Unset closes it.</summary>
    public bool On { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Id).Value(On);
}

/// <summary>Takes a link away.</summary>
public sealed record RemoveLinkDesc : Desc
{
    /// <summary>As given to SetLink.</summary>
    public ulong Id { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Id);
}

/// <summary>A Steer with a velocity for each agent, in metres per second. The columns have one entry for each id,
/// and may be empty. An id that is there twice takes its last velocity.</summary>
public sealed record SteerEachDesc : Desc
{
    /// <summary>The agents to steer.</summary>
    public ulong[]? Ids { get; init; }
    /// <summary>Along x.</summary>
    public float[]? Vx { get; init; }
    /// <summary>Along y.</summary>
    public float[]? Vy { get; init; }
    /// <summary>Upward, for flyers. It may be left out.</summary>
    public float[]? Vz { get; init; }
    internal override Members AddTo(Members members) => members
        .List(Ids).List(Vx).List(Vy).List(Vz);
}

/// <summary>A Drive with a velocity for each agent, in metres per second. The columns have one entry for each id,
/// and may be empty. An id that is there twice takes its last velocity.</summary>
public sealed record DriveEachDesc : Desc
{
    /// <summary>The agents to drive.</summary>
    public ulong[]? Ids { get; init; }
    /// <summary>Along x.</summary>
    public float[]? Vx { get; init; }
    /// <summary>Along y.</summary>
    public float[]? Vy { get; init; }
    /// <summary>Upward, for flyers. It may be left out.</summary>
    public float[]? Vz { get; init; }
    internal override Members AddTo(Members members) => members
        .List(Ids).List(Vx).List(Vy).List(Vz);
}

/// <summary>A Move of each agent to a point of its own. The columns have one entry for each id, and may be empty.
/// An id that is there twice goes to its last point.</summary>
public sealed record MoveEachDesc : Desc
{
    /// <summary>The agents to send.</summary>
    public ulong[]? Ids { get; init; }
    /// <summary>Of each one's point.</summary>
    public float[]? X { get; init; }
    /// <summary>Of each one's point.</summary>
    public float[]? Y { get; init; }
    /// <summary>Picks a floor, or a flyer's height. It may be left out.</summary>
    public float[]? Z { get; init; }
    /// <summary>As in Move.</summary>
    public bool RemoveOnArrival { get; init; }
    /// <summary>As in Move, but the result does not say which points were moved. One that cannot be refuses the
    /// whole command.</summary>
    public float? SnapDistance { get; init; }
    /// <summary>As in Move.</summary>
    public bool Urgent { get; init; }
    internal override Members AddTo(Members members) => members
        .List(Ids).List(X).List(Y).List(Z).Value(RemoveOnArrival).Pointer(SnapDistance).Value(Urgent);
}

/// <summary>Says how two factions stand to each other. It holds both ways.</summary>
public sealed record SetRelationDesc : Desc
{
    /// <summary>From 0 to 15.</summary>
    public uint Faction { get; init; }
    /// <summary>Another, from 0 to 15.</summary>
    public uint OtherFaction { get; init; }
    /// <summary>Required.</summary>
    public Relation Relation { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Faction).Value(OtherFaction).Value(Relation);
}

/// <summary>Turns agents without moving them, and leaves their orders alone. They keep to it until their next move,
/// follow or stop, so one that is walking goes sideways or backwards. Give either a direction or a
/// target.</summary>
public sealed record FaceDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>Of any length but zero. Its z is ignored.</summary>
    public Vec3? Direction { get; init; }
    /// <summary>An agent to keep facing, for as long as it is in the world.</summary>
    public ulong? TargetId { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Pointer(Direction).Pointer(TargetId);
}

/// <summary>Shoves agents, and leaves their orders alone. The shove fades in half a second, so it carries them a
/// quarter of a second's worth. Walls and bodies stop it, and shoves add up. Agents that hold, have no speed or are
/// on a link stay put.</summary>
public sealed record PushDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>In metres per second. Only flyers heed its z. Required.</summary>
    public Vec3? Velocity { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Pointer(Velocity);
}

/// <summary>Gives every agent near a point a Push away from it. A wall between them shelters a walker.</summary>
public sealed record BlastDesc : Desc
{
    /// <summary>With no z it is on the lowest floor. Required.</summary>
    public Vec3? Center { get; init; }
    /// <summary>How far from there it reaches, to an agent's centre.</summary>
    public float Radius { get; init; }
    /// <summary>Of the shove at the centre, in metres per second. It falls evenly to 0 at the radius.</summary>
    public float Speed { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Center).Value(Radius).Value(Speed);
}

/// <summary>A standing rule beside the order. An agent breaks off for the nearest hostile within `sight`, closes to
/// `range`, and stands facing it with STATUS_ENGAGED. With none left, it takes up its order again. Holding and
/// driven agents take targets, but do not go to them. Damage is the game's own business.</summary>
public sealed record EngageDesc : Desc
{
    /// <summary>Required.</summary>
    public Agents? Agents { get; init; }
    /// <summary>How far off it goes after a hostile, by walking, between their edges. 0 ends the rule.</summary>
    public float Sight { get; init; }
    /// <summary>How near it has to be, in a straight line between their edges. A hostile that is in range counts
    /// even if there is no way to it. It may not be more than `sight`.</summary>
    public float Range { get; init; }
    /// <summary>A hostile is in range only if no wall is between them.</summary>
    public bool NeedsLineOfSight { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Agents).Value(Sight).Value(Range).Value(NeedsLineOfSight);
}

/// <summary>The walker, real or imagined, that a query is for. Holding agents are obstacles to it, and congestion
/// is left out. The first query for a radius and faction takes a pass over the map. The last eight are kept, and
/// one call may name no more than eight, raycasts aside.</summary>
public sealed record AskerDesc : Desc
{
    /// <summary>From 0.01 m to 4 cells, or to the radius of the largest agent so far.</summary>
    public float Radius { get; init; }
    /// <summary>From 0 to 15.</summary>
    public uint Faction { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Radius).Value(Faction);
}

/// <summary>Finds a whole route. If there is none, Answer.found is unset and the path leads to the nearest
/// place.</summary>
public sealed record FindPathDesc : Desc
{
    /// <summary>Required.</summary>
    public AskerDesc? Asker { get; init; }
    /// <summary>Moved to the nearest place that fits, if it is in a wall. Required.</summary>
    public Vec3? From { get; init; }
    /// <summary>Required.</summary>
    public Vec3? To { get; init; }
    /// <summary>Each corner becomes a curve that starts up to this far before it, where there is room. Unset leaves
    /// them sharp.</summary>
    public float CornerRounding { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Asker).Pointer(From).Pointer(To).Value(CornerRounding);
}

/// <summary>Says in Answer.found whether there is a route, with no search.</summary>
public sealed record IsReachableDesc : Desc
{
    /// <summary>Required.</summary>
    public AskerDesc? Asker { get; init; }
    /// <summary>As in FindPath. Required.</summary>
    public Vec3? From { get; init; }
    /// <summary>Required.</summary>
    public Vec3? To { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Asker).Pointer(From).Pointer(To);
}

/// <summary>Gives the point itself if an agent fits there, or else about the nearest place where it does.</summary>
public sealed record NearestPointDesc : Desc
{
    /// <summary>Required.</summary>
    public AskerDesc? Asker { get; init; }
    /// <summary>Required.</summary>
    public Vec3? Point { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Asker).Pointer(Point);
}

/// <summary>Slides a disc along a line, following the ground. Answer.point is where it stops, and Answer.found is
/// set if a wall stopped it. Agents and moving obstacles do not stop it.</summary>
public sealed record RaycastDesc : Desc
{
    /// <summary>Its radius may be 0, for a ray. Unset is a ray of faction 0.</summary>
    public AskerDesc? Asker { get; init; }
    /// <summary>Required.</summary>
    public Vec3? From { get; init; }
    /// <summary>Required.</summary>
    public Vec3? To { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Asker).Pointer(From).Pointer(To);
}

/// <summary>Picks a place that can be reached, evenly by area. If 256 draws a floor find none, it gives the
/// start.</summary>
public sealed record RandomPointDesc : Desc
{
    /// <summary>Required.</summary>
    public AskerDesc? Asker { get; init; }
    /// <summary>As in FindPath. Required.</summary>
    public Vec3? From { get; init; }
    /// <summary>The same seed on the same map gives the same place.</summary>
    public ulong Seed { get; init; }
    /// <summary>How far from the start it may be, in a straight line. Unset means anywhere.</summary>
    public float? Within { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Asker).Pointer(From).Value(Seed).Pointer(Within);
}

/// <summary>Lists the agents whose centres are in an area. A sphere, or a shape with a z and a height, is a volume
/// that must hold the agent's z too. Refused once the call's answers hold a million ids.</summary>
public sealed record AgentsInDesc : Desc
{
    /// <summary>A box, circle or polygon. Required.</summary>
    public Shape? Area { get; init; }
    /// <summary>Only agents of these factions. Empty means all.</summary>
    public uint[]? Factions { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Area).List(Factions);
}

/// <summary>The agents whose centres are nearest to a point in a straight line, walls or no walls.</summary>
public sealed record NearestAgentsDesc : Desc
{
    /// <summary>With no z, heights are ignored. Required.</summary>
    public Vec3? Point { get; init; }
    /// <summary>At most this many, up to 4,096. Unset means 1.</summary>
    public uint Count { get; init; }
    /// <summary>None that is farther off than this. Unset means anywhere.</summary>
    public float? Within { get; init; }
    /// <summary>Only agents of these factions. Empty means all.</summary>
    public uint[]? Factions { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Point).Value(Count).Pointer(Within).List(Factions);
}

/// <summary>A rectangle with its sides along the axes.</summary>
public sealed record BoxDesc : Desc
{
    /// <summary>The corner with the least x and y. Required.</summary>
    public Vec3? Min { get; init; }
    /// <summary>The corner with the greatest x and y. Required.</summary>
    public Vec3? Max { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Min).Pointer(Max);
}

/// <summary>Solid cells that never change, such as the walls of a tile map.</summary>
public sealed record BlockedCellsDesc : Desc
{
    /// <summary>Cells along x.</summary>
    public uint Columns { get; init; }
    /// <summary>Cells along y.</summary>
    public uint Rows { get; init; }
    /// <summary>One bit per cell, set where it is solid. Cell number n is bit n % 8 (0 being the lowest) of byte n
    /// / 8. Rows are not padded, so there are exactly (columns * rows + 7) / 8 bytes.</summary>
    public byte[]? Bits { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Columns).Value(Rows).List(Bits);
}

/// <summary>What each cell costs to cross. Cells that it does not cover cost 1, and an area's cost replaces those
/// under it.</summary>
public sealed record CellCostsDesc : Desc
{
    /// <summary>Cells along x.</summary>
    public uint Columns { get; init; }
    /// <summary>Cells along y.</summary>
    public uint Rows { get; init; }
    /// <summary>One byte per cell, in sixteenths of plain ground's cost, from 4 to 240.</summary>
    public byte[]? Sixteenths { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Columns).Value(Rows).List(Sixteenths);
}

/// <summary>Ground with heights. A floor has at most one surface in each cell. Agents walk between surfaces in
/// cells side by side that differ by no more than step_height, whichever floors they are on, and every other edge
/// is a wall.</summary>
public sealed record FloorsDesc : Desc
{
    /// <summary>Cells along x.</summary>
    public uint Columns { get; init; }
    /// <summary>Cells along y.</summary>
    public uint Rows { get; init; }
    /// <summary>How many floors. Each counts toward the limit and the quota on cells.</summary>
    public uint Count { get; init; }
    /// <summary>Under half of head_room.</summary>
    public float StepHeight { get; init; }
    /// <summary>The surfaces in one cell are at least this far apart.</summary>
    public float HeadRoom { get; init; }
    /// <summary>A surface is at the height base + level * unit.</summary>
    public float Base { get; init; }
    /// <summary>Metres in a level.</summary>
    public float Unit { get; init; }
    /// <summary>Two bytes per cell, the low one first, floor after floor. Level 0 means that there is no
    /// surface.</summary>
    public byte[]? Levels { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Columns).Value(Rows).Value(Count).Value(StepHeight).Value(HeadRoom).Value(Base).Value(Unit)
        .List(Levels);
}

/// <summary>A level's triangles, which the server turns into floors. No agent's radius is taken off them. The
/// options are in metres, whatever the mesh's unit.</summary>
public sealed record MeshDesc : Desc
{
    /// <summary>The x, y and z of each vertex, in the source's axes and units.</summary>
    public float[]? Vertices { get; init; }
    /// <summary>Three for each triangle, counting vertices from 0.</summary>
    public uint[]? Indices { get; init; }
    /// <summary>Unset means AXES_Y_UP.</summary>
    public Axes Axes { get; init; }
    /// <summary>Unset means the axes' own.</summary>
    public Winding Winding { get; init; }
    /// <summary>Metres in the mesh's unit. Unset means 1, or 0.01 with AXES_UNREAL.</summary>
    public float? Scale { get; init; }
    /// <summary>The steepest ground, from 1 to 85. Unset means 45.</summary>
    public float? MaxSlopeDegrees { get; init; }
    /// <summary>The highest step, under half of head_room. Unset means 0.5.</summary>
    public float? StepHeight { get; init; }
    /// <summary>Ground with less over it is left out. Unset means 2.</summary>
    public float? HeadRoom { get; init; }
    /// <summary>Islands of fewer square metres are left out. Unset means 1.</summary>
    public float? MinIslandArea { get; init; }
    /// <summary>Set this for a navigation mesh: the agent radius that it was baked for, from 0 to 10. Its edges are
    /// moved back out by that much, and its slopes are walked up to 60 degrees.</summary>
    public float? BakedRadius { get; init; }
    internal override Members AddTo(Members members) => members
        .List(Vertices).List(Indices).Value(Axes).Value(Winding).Pointer(Scale).Pointer(MaxSlopeDegrees)
        .Pointer(StepHeight).Pointer(HeadRoom).Pointer(MinIslandArea).Pointer(BakedRadius);
}

/// <summary>Solid cubes of a cell's side, from the bottom of the air up. Walkers do not heed them.</summary>
public sealed record VoxelsDesc : Desc
{
    /// <summary>Along x.</summary>
    public uint Columns { get; init; }
    /// <summary>Along y.</summary>
    public uint Rows { get; init; }
    /// <summary>Along z.</summary>
    public uint Slices { get; init; }
    /// <summary>As in BlockedCells, slice after slice. Eight voxels count as a cell toward the quota.</summary>
    public byte[]? Bits { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(Columns).Value(Rows).Value(Slices).List(Bits);
}

/// <summary>What only flyers heed. They also keep out of blocked cells and obstacles.</summary>
public sealed record AirDesc : Desc
{
    /// <summary>The lowest that a flyer may reach. Unset means the lowest ground, which on a map with no floors is
    /// at 0.</summary>
    public float? Bottom { get; init; }
    /// <summary>The highest. Unset means 100 over the highest ground.</summary>
    public float? Top { get; init; }
    /// <summary>Of blocked cells and the map's obstacles, from the bottom. Unset means up to the top.</summary>
    public float? WallHeight { get; init; }
    /// <summary>Unset means none.</summary>
    public VoxelsDesc? Voxels { get; init; }
    /// <summary>Thin solid triangles, each as the x, y and z of its three corners, in little-endian 32-bit floats.
    /// A mesh adds its own. With none, the map's floors are solid instead.</summary>
    public byte[]? Triangles { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Bottom).Pointer(Top).Pointer(WallHeight).Pointer(Voxels).List(Triangles);
}

/// <summary>The ground that a world starts with. Obstacles that come and go are commands. `droveway import` makes
/// one from a level's file. Blocked cells, obstacles and costs hold for every floor.</summary>
public sealed record MapDesc : Desc
{
    /// <summary>The whole ground. Its edges are walls. Required, except with a mesh.</summary>
    public BoxDesc? Bounds { get; init; }
    /// <summary>The side of a planning cell. Agents whose radius is under a fifth of it may miss narrow doors.
    /// Unset means 0.5, or with a mesh 0.25 or as much less as keeps its steepest slopes.</summary>
    public float CellSize { get; init; }
    /// <summary>Unset means open ground.</summary>
    public BlockedCellsDesc? BlockedCells { get; init; }
    /// <summary>Boxes, circles and polygons that never change. They take no z.</summary>
    public Shape[]? Obstacles { get; init; }
    /// <summary>Unset means that all ground costs 1.</summary>
    public CellCostsDesc? Costs { get; init; }
    /// <summary>Unset means flat ground, with no heights.</summary>
    public FloorsDesc? Floors { get; init; }
    /// <summary>In place of bounds, floors, blocked_cells and costs.</summary>
    public MeshDesc? Mesh { get; init; }
    /// <summary>For flyers. Unset takes the defaults.</summary>
    public AirDesc? Air { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Bounds).Value(CellSize).Pointer(BlockedCells).List(Obstacles).Pointer(Costs).Pointer(Floors)
        .Pointer(Mesh).Pointer(Air);
}

/// <summary>Limits on planning, which keep a tick's time flat. They count work, never time, so results stay the
/// same on every machine. Each is at most 1,000,000,000.</summary>
public sealed record BudgetsDesc : Desc
{
    /// <summary>Nodes of route search in a tick. Unset means 100,000.</summary>
    public uint SearchNodes { get; init; }
    /// <summary>Unset means SHARING_BIASED.</summary>
    public Sharing Sharing { get; init; }
    /// <summary>Tiles of flow field solved in a tick, each of 32 x 32 cells. Unset means 256.</summary>
    public uint FieldTiles { get; init; }
    /// <summary>Once fields hold this many tiles, of 8 KiB each, orders get routes instead of new fields. Unset
    /// means 8,192.</summary>
    public uint FieldCacheTiles { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(SearchNodes).Value(Sharing).Value(FieldTiles).Value(FieldCacheTiles);
}

/// <summary>What stays fixed for a world's life.</summary>
public sealed record WorldDesc : Desc
{
    /// <summary>Ticks per simulated second, from 1 to 1,000. Unset means 30.</summary>
    public float TickRate { get; init; }
    /// <summary>Required.</summary>
    public MapDesc? Map { get; init; }
    /// <summary>Unset means AVOIDANCE_CROWD.</summary>
    public Avoidance Avoidance { get; init; }
    /// <summary>A moving obstacle that has been still this long becomes part of the ground. Unset means
    /// 1.</summary>
    public float? SettleSeconds { get; init; }
    /// <summary>Unset takes the defaults.</summary>
    public BudgetsDesc? Budgets { get; init; }
    internal override Members AddTo(Members members) => members
        .Value(TickRate).Pointer(Map).Value(Avoidance).Pointer(SettleSeconds).Pointer(Budgets);
}

/// <summary>The options of `droveway import`. One that the file's format has no use for is refused.</summary>
public sealed record MapOptionsDesc : Desc
{
    /// <summary>Metres in a mesh's unit, a tile's width, a pixel or a letter. Except for a mesh, unset means the
    /// cell_size, or 1.</summary>
    public float? Scale { get; init; }
    /// <summary>The side of a planning cell.</summary>
    public float? CellSize { get; init; }
    /// <summary>As in Mesh.</summary>
    public Axes Axes { get; init; }
    /// <summary>As in Mesh.</summary>
    public Winding Winding { get; init; }
    /// <summary>As in Mesh, and for a heightmap too.</summary>
    public float? MaxSlopeDegrees { get; init; }
    /// <summary>As in Mesh.</summary>
    public float? StepHeight { get; init; }
    /// <summary>As in Mesh.</summary>
    public float? HeadRoom { get; init; }
    /// <summary>As in Mesh.</summary>
    public float? MinIslandArea { get; init; }
    /// <summary>Tiled and LDtk: layers, classes and values that are all walls. Unset means those with a name such
    /// as "Collisions".</summary>
    public string[]? Walls { get; init; }
    /// <summary>Layers, parts of a mesh or LDtk levels to leave out.</summary>
    public string[]? Ignore { get; init; }
    /// <summary>Tiled and LDtk: the property that marks a wall. Unset means "collides".</summary>
    public string? WallProperty { get; init; }
    /// <summary>Tiled and LDtk: the property that gives a cost. Unset means "cost".</summary>
    public string? CostProperty { get; init; }
    /// <summary>Tiled and LDtk: nothing blocks.</summary>
    public bool NoWalls { get; init; }
    /// <summary>PNG: what its greys mean.</summary>
    public ImageKind Image { get; init; }
    /// <summary>PNG: metres from black up to white, in a heightmap.</summary>
    public float? Height { get; init; }
    /// <summary>PNG: a walk mask of the same size to lay over it, relative to the scene.</summary>
    public string? MaskFile { get; init; }
    /// <summary>PNG: a cost map, likewise.</summary>
    public string? CostFile { get; init; }
    /// <summary>The parts of a mesh, or the levels of an LDtk project, to take. A name may hold *. Unset means
    /// all.</summary>
    public string[]? Only { get; init; }
    /// <summary>As in Mesh.</summary>
    public float? BakedRadius { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Scale).Pointer(CellSize).Value(Axes).Value(Winding).Pointer(MaxSlopeDegrees)
        .Pointer(StepHeight).Pointer(HeadRoom).Pointer(MinIslandArea).List(Walls).List(Ignore)
        .Pointer(WallProperty).Pointer(CostProperty).Value(NoWalls).Value(Image).Pointer(Height)
        .Pointer(MaskFile).Pointer(CostFile).List(Only).Pointer(BakedRadius);
}

/// <summary>A part of the ground that the caller is interested in.</summary>
public sealed record RegionDesc : Desc
{
    /// <summary>A box or a circle. An agent is in it when its centre is, on any floor. Required.</summary>
    public Shape? Area { get; init; }
    /// <summary>If set, the area is relative to this agent and moves with it. It is empty while there is no such
    /// agent.</summary>
    public ulong? AroundAgentId { get; init; }
    internal override Members AddTo(Members members) => members
        .Pointer(Area).Pointer(AroundAgentId);
}

/// <summary>What a frame holds. Unset means every column of every agent. A view never changes what a tick
/// does.</summary>
public sealed record ViewDesc : Desc
{
    /// <summary>Empty means all.</summary>
    public Column[]? Columns { get; init; }
    /// <summary>Leaves out the agents whose columns, as they would be sent, are the same as in the caller's last
    /// frame. See StepResponse.changes_only.</summary>
    public bool ChangedOnly { get; init; }
    /// <summary>If set, positions are sent as whole multiples of this many metres, from 0.001 to 1,000.</summary>
    public float PositionStep { get; init; }
    /// <summary>If there are any, only agents in one of them are sent. So are only the events that happened in one,
    /// or to an agent that is in one in this frame or was in the last.</summary>
    public RegionDesc[]? Regions { get; init; }
    /// <summary>Leaves out the ids when they are those of the caller's last frame. See
    /// StepResponse.ids_unchanged.</summary>
    public bool OmitUnchangedIds { get; init; }
    internal override Members AddTo(Members members) => members
        .List(Columns).Value(ChangedOnly).Value(PositionStep).List(Regions).Value(OmitUnchangedIds);
}

public sealed unsafe partial class World
{
    public void AddObstacle(AddObstacleDesc desc) => Send(Native.dw_send_add_obstacle, desc);
    public void RemoveObstacle(RemoveObstacleDesc desc) => Send(Native.dw_send_remove_obstacle, desc);
    public void Spawn(SpawnDesc desc) => Send(Native.dw_send_spawn, desc);
    public void Despawn(DespawnDesc desc) => Send(Native.dw_send_despawn, desc);
    public void Move(MoveDesc desc) => Send(Native.dw_send_move, desc);
    public void Stop(StopDesc desc) => Send(Native.dw_send_stop, desc);
    public void Hold(HoldDesc desc) => Send(Native.dw_send_hold, desc);
    public void Drive(DriveDesc desc) => Send(Native.dw_send_drive, desc);
    public void Steer(SteerDesc desc) => Send(Native.dw_send_steer, desc);
    public void MoveObstacle(MoveObstacleDesc desc) => Send(Native.dw_send_move_obstacle, desc);
    public void Change(ChangeDesc desc) => Send(Native.dw_send_change, desc);
    public void Teleport(TeleportDesc desc) => Send(Native.dw_send_teleport, desc);
    public void Follow(FollowDesc desc) => Send(Native.dw_send_follow, desc);
    public void SetArea(SetAreaDesc desc) => Send(Native.dw_send_set_area, desc);
    public void RemoveArea(RemoveAreaDesc desc) => Send(Native.dw_send_remove_area, desc);
    public void SetProfile(SetProfileDesc desc) => Send(Native.dw_send_set_profile, desc);
    public void SetLink(SetLinkDesc desc) => Send(Native.dw_send_set_link, desc);
    public void SwitchLink(SwitchLinkDesc desc) => Send(Native.dw_send_switch_link, desc);
    public void RemoveLink(RemoveLinkDesc desc) => Send(Native.dw_send_remove_link, desc);
    public void SteerEach(SteerEachDesc desc) => Send(Native.dw_send_steer_each, desc);
    public void DriveEach(DriveEachDesc desc) => Send(Native.dw_send_drive_each, desc);
    public void MoveEach(MoveEachDesc desc) => Send(Native.dw_send_move_each, desc);
    public void SetRelation(SetRelationDesc desc) => Send(Native.dw_send_set_relation, desc);
    public void Face(FaceDesc desc) => Send(Native.dw_send_face, desc);
    public void Push(PushDesc desc) => Send(Native.dw_send_push, desc);
    public void Blast(BlastDesc desc) => Send(Native.dw_send_blast, desc);
    public void Engage(EngageDesc desc) => Send(Native.dw_send_engage, desc);
    public Answer Path(FindPathDesc desc) => Ask(Native.dw_ask_path, desc);
    public Answer Reachable(IsReachableDesc desc) => Ask(Native.dw_ask_reachable, desc);
    public Answer NearestPoint(NearestPointDesc desc) => Ask(Native.dw_ask_nearest_point, desc);
    public Answer Raycast(RaycastDesc desc) => Ask(Native.dw_ask_raycast, desc);
    public Answer RandomPoint(RandomPointDesc desc) => Ask(Native.dw_ask_random_point, desc);
    public Answer AgentsIn(AgentsInDesc desc) => Ask(Native.dw_ask_agents_in, desc);
    public Answer NearestAgents(NearestAgentsDesc desc) => Ask(Native.dw_ask_nearest_agents, desc);
}

internal static unsafe partial class Native
{
    [LibraryImport(Library)] internal static partial Result dw_send_add_obstacle(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_remove_obstacle(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_spawn(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_despawn(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_move(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_stop(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_hold(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_drive(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_steer(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_move_obstacle(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_change(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_teleport(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_follow(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_set_area(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_remove_area(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_set_profile(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_set_link(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_switch_link(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_remove_link(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_steer_each(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_drive_each(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_move_each(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_set_relation(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_face(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_push(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_blast(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_send_engage(Handle world, nint desc);
    [LibraryImport(Library)] internal static partial Result dw_ask_path(Handle world, nint desc, out nint answer);
    [LibraryImport(Library)] internal static partial Result dw_ask_reachable(Handle world, nint desc, out nint answer);
    [LibraryImport(Library)] internal static partial Result dw_ask_nearest_point(Handle world, nint desc, out nint answer);
    [LibraryImport(Library)] internal static partial Result dw_ask_raycast(Handle world, nint desc, out nint answer);
    [LibraryImport(Library)] internal static partial Result dw_ask_random_point(Handle world, nint desc, out nint answer);
    [LibraryImport(Library)] internal static partial Result dw_ask_agents_in(Handle world, nint desc, out nint answer);
    [LibraryImport(Library)] internal static partial Result dw_ask_nearest_agents(Handle world, nint desc, out nint answer);
}
