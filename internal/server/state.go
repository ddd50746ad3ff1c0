package server

import (
	"context"
	"net/http"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

func (s *Server) loadState(ctx context.Context, versionID string) (gate.State, error) {
	return gate.Stored{DB: s.db}.State(ctx, versionID)
}

func (s *Server) updateState(ctx context.Context, versionID string, change func(*gate.State)) error {
	return gate.Stored{DB: s.db}.Update(ctx, versionID, change)
}

func (s *Server) getState(r *http.Request) (gate.State, error) {
	return s.loadState(r.Context(), r.PathValue("id"))
}

func (s *Server) listChannels(r *http.Request) (api.ChannelList, error) {
	state, err := s.loadState(r.Context(), gate.NoVersion)
	return api.ChannelList{Channels: state.Isolation.Open}, err
}

func (s *Server) closeChannel(r *http.Request) (left api.ChannelList, err error) {
	var found bool
	err = s.updateState(r.Context(), gate.NoVersion, func(state *gate.State) {
		found = state.Isolation.Close(r.PathValue("tool"))
		left.Channels = state.Isolation.Open
	})
	if err == nil && !found {
		err = fail(http.StatusNotFound, "tool %q has no open channel", r.PathValue("tool"))
	}
	return left, err
}
